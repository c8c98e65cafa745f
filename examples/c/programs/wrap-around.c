/* Unsigned arithmetic wraps around */
#include <stdint.h>
#include <stdio.h>

int main(void) {
    uint8_t counter = 254;
    for (int step = 0; step < 3; step++)
        printf("%d\n", ++counter);
    return 0;
}
