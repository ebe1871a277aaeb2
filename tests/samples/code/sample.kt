package harbour

import harbour.crates.Crate
import harbour.scales.weigh

const val MAX_LOAD = 40
typealias Manifest = List<Crate>

/** Lifts crates onto a ship. */
@Suppress("unused")
class Crane(val reach: Int, name: String = "crane") : Machine(), Hoist {
    private var lifted = 0

    constructor() : this(10) {
        val local = 0
    }

    init {
        val started = true
    }

    @Throws(Exception::class)
    override fun lift(crate: Crate): Boolean {
        val note = "weigh ${weigh(crate)}" // weigh
        fun check() = true
        return check()
    }

    companion object {
        fun build() = Crane(10)
    }
}

interface Hoist {
    fun lift(crate: Crate): Boolean
}

enum class Shift { EARLY, LATE }

object Dock {
    val berths = 4
}

fun <T> List<T>.heaviest(): T = first()

fun `lifts a crate`() {}
