// The image that is signed. It is linked for the bytes of the first slot.
#include "board.h"

void reset(void) {
    print("application: version 1 is running\n");
    power_off(true);
}
