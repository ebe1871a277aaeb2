import 'dart:async';
import 'scales.dart' show weigh;

const maxLoad = 40;
typedef Manifest = List<Crate>;

/// Lifts crates onto a ship.
@immutable
class Crane extends Machine with Rusts {
  static const reachLimit = 10;
  final int reach;

  Crane(this.reach);
  Crane.small() : reach = 1 {
    print('small');
  }
  factory Crane.build() => Crane(10);

  String get name => 'crane';
  set name(String value) {}

  @override
  Future<bool> lift(Crate crate, {int tonnes = 1}) async {
    final note = 'weigh ${weigh(crate)}'; // weigh
    bool check() => true;
    return check();
  }

  void lower();
  bool operator ==(Object other) => true;
}

mixin Rusts {}

enum Shift { early, late }

extension Heavy on Crate {
  bool isHeavy() => true;
}

void main() {
  Crane.build();
}
