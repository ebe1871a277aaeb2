<?php
namespace Harbour\Cranes;

use Harbour\Crate;
use function Harbour\weigh;

const MAX_LOAD = 40;

/**
 * Lifts crates onto a ship.
 *
 * @author nobody
 */
#[Entity]
final class Crane extends Machine implements Hoist
{
    use Rusts;

    public const REACH = 10;
    private ?string $name = null;

    public function __construct(private int $reach = 10) {}

    #[Pure]
    public static function lift(Crate $crate): bool
    {
        $note = "weigh {$crate->weigh()}"; // weigh
        return weigh($crate) < MAX_LOAD;
    }
}

interface Hoist { public function lower(): void; }
trait Rusts { function oil() {} }
enum Shift: string { case Early = 'early'; }

function moor(int $berth) {}
