package harbour

import (
	"fmt"
	"scales"
)

// MaxLoad is in tonnes.
const MaxLoad = 40

var (
	lifted int
	_      Hoist = (*Crane)(nil)
)

// Crane lifts crates onto a ship.
type Crane struct {
	reach, height int // In metres.
}

type Hoist interface {
	Lower() error
}

// Lift lifts one crate.
//
//go:noinline
func (c *Crane) Lift(crate Crate) bool {
	var note = "weigh" // weigh
	type label struct{ text string }
	return scales.weigh(crate) < MaxLoad
}

var launch = func() {
	const local = 1
}
