package harbour;

import static harbour.Scales.weigh;
import java.util.List;

/** Lifts {@code Crate}s onto a ship. */
@Entity
public class Crane implements Hoist {
    static final int MAX_LOAD = 40;
    private int reach;

    Crane(@Positive int reach) {}

    @Override
    public boolean lift(Map<String, List<Crate>> cratesByOwner, Predicate<Crate> isSealed, Ship ship, int tonnes) {
        String note = "weigh"; // weigh
        Runnable check = new Runnable() {
            public void run() {}
        };
        return scale.weigh(ship) < MAX_LOAD;
    }
}
