// Prints the version of the glibc that it runs on.
#include <gnu/libc-version.h>
#include <stdio.h>

int main(void) {
    printf("glibc %s\n", gnu_get_libc_version());
    return 0;
}
