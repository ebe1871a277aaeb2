#include <vector>
#include "scales.h"

namespace harbour::cranes {

constexpr int kMaxLoad = 40;

/// Lifts crates onto a ship.
template <typename T>
class Crane : public Hoist {
 public:
  explicit Crane(int reach) : reach_(reach) {}
  bool Lift(const T& crate);
  operator bool() const;
  friend bool operator<(const Crane& a, const Crane& b) { return true; }

 private:
  int reach_ = 10;
};

template <typename T>
bool Crane<T>::Lift(const T& crate) {
  struct Label { int width; };
  Lock guard(mutex);
  auto note = "weigh";  // weigh
  return scales::weigh(crate) < kMaxLoad;
}

}  // namespace harbour::cranes

TEST(CraneTest, LiftsACrate) {}
