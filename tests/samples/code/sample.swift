import Foundation
import Scales

let maxLoad = 40
typealias Manifest = [Crate]

/// Lifts crates onto a ship.
@available(iOS 13, *)
public final class Crane: Hoist {
    private var reach: Int
    var name: String {
        let local = "crane"
        return local
    }

    init(reach: Int = 10) {
        self.reach = reach
    }

    deinit {}

    @discardableResult
    func lift(_ crate: Crate, onto ship: Ship) throws -> Bool {
        let note = "weigh \(weigh(crate))" // weigh
        return true
    }

    subscript(slot: Int) -> Crate? { nil }
    static func == (a: Crane, b: Crane) -> Bool { true }
}

protocol Hoist {
    associatedtype Load
    var height: Int { get }
    func lower()
}

struct Crate {
    let tonnes: Int
}

enum Shift {
    case early, late
}

extension Crate: Equatable {
    func isHeavy() -> Bool { tonnes > maxLoad }
}

actor Dock {}
