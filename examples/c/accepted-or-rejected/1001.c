/* A statement needs its semicolon */
int main(void) { return 0 }
