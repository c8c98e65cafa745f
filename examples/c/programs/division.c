/* Division rounds toward zero */
#include <stdio.h>

int main(void) {
    for (int n = -7; n <= 7; n += 14)
        printf("%d / 2 = %d, remainder %d\n", n, n / 2, n % 2);
    return 0;
}
