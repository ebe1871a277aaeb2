package harbour

import harbour.crates.Crate
import harbour.scales.{tare, weigh}

/** Lifts crates onto a ship. */
@SerialVersionUID(1L)
class Crane(val reach: Int) extends Hoist {
  private var lifted = 0
  type Manifest = List[Crate]

  def this() = this(10)

  @inline
  def lift(crate: Crate, tonnes: Int = 1): Boolean = {
    val note = s"weigh ${weigh(crate)}" // weigh
    def check = true
    check
  }

  def +(other: Crane): Crane = this
}

trait Hoist {
  val height: Int
  def lower(): Unit
}

object Crane {
  val MaxLoad = 40
  def build(): Crane = new Crane(10)
}

case class Berth(number: Int)

enum Shift:
  case Early, Late

given ordering: Ordering[Berth] = Ordering.by(_.number)
