/* The program under test. `subject ARGS` notes how it was started, in the file $STARTS and in the
 * variable START, and then becomes `sh ARGS`. The options in main do what a script cannot. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t pid_at_start_up;

static void *idle(void *unused) {
    for (;;) pause();
    return unused;
}

static int wants(const char *deed) {
    const char *wanted = getenv("START_UP");
    return wanted && !strcmp(wanted, deed);
}

__attribute__((constructor)) static void start_up(void) {
    pthread_t thread;
    pid_at_start_up = getpid();
    if (wants("stdout")) printf("\n");
    if (wants("stderr")) fprintf(stderr, "\n");
    if (wants("stdin")) getchar();
    if (wants("descriptor")) open("/dev/null", O_RDONLY);
    if (wants("redirection")) freopen("/dev/null", "r", stdin);
    if (wants("file")) close(creat("made", 0600));
    if (wants("folder")) chdir("/");
    if (wants("alarm")) alarm(1000);
    if (wants("thread")) pthread_create(&thread, NULL, idle, NULL);
    if (wants("child") && !fork()) idle(NULL);
    if (wants("finished-child")) system("true");
    if (wants("ignored-children")) signal(SIGCHLD, SIG_IGN);
    if (wants("shared-memory"))
        mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
#ifdef __linux__
    timer_t timer;
    if (wants("timer")) timer_create(CLOCK_MONOTONIC, NULL, &timer);
    if (wants("hang-as-server") && fcntl(3, F_GETFD) >= 0) idle(NULL);
#endif
}

static void describe(int argc, char **argv, char **variables) {
    char folder[4096];
    sigset_t blocked;
    struct sigaction action;
    struct stat about;
    printf("errno %d\n", errno);
    for (int at = 0; at <= argc; at++) printf("word [%s]\n", argv[at] ? argv[at] : "none");
    while (*variables) printf("variable %s\n", *variables++);
    printf("folder %s, umask %o\n", getcwd(folder, sizeof folder), umask(0));
    printf("leads group %d, session %d\n", getpgrp() == getpid(), getsid(0) == getpid());
    for (int fd = 0; fd < 256; fd++)
        if (!fstat(fd, &about))
            printf("descriptor %d: %o %x %x\n", fd, about.st_mode & S_IFMT, fcntl(fd, F_GETFL),
                   fcntl(fd, F_GETFD));
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < 32; number++)
        if (!sigaction(number, NULL, &action) &&
            (action.sa_handler != SIG_DFL || sigismember(&blocked, number)))
            printf("changed signal %d\n", number);
}

static int report_peak(char **command) {
    int status;
    struct rusage usage;
    if (!fork()) _exit(execvp(*command, command));
    wait4(-1, &status, 0, &usage);
    fprintf(stderr, "%ld\n", usage.ru_maxrss);
    return WEXITSTATUS(status);
}

/* Leaves a child in a session of its own, which keeps all three streams. */
static int detach(void) {
    int detached[2];
    char byte;
    pipe(detached);
    if (!fork()) {
        setsid();
        close(detached[1]);
        idle(NULL);
    }
    close(detached[1]);
    return read(detached[0], &byte, 1);
}

static void hold_memory(size_t mebibytes) {
    static char *volatile block;
    block = malloc(mebibytes << 20);
    memset(block, 1, mebibytes << 20);
    idle(NULL);
}

int main(int argc, char **argv, char **variables) {
    const char *first = argc > 1 ? argv[1] : "";
    const char *start = getpid() == pid_at_start_up ? "normal" : "forked";
    if (!strcmp(first, "--describe")) describe(argc, argv, variables);
    if (getenv("STARTS")) {
        FILE *starts = fopen(getenv("STARTS"), "a");
        fprintf(starts, "%s\n", start);
        fclose(starts);
    }
    if (!strcmp(first, "--describe")) return 0;
    if (!strcmp(first, "--peak")) return report_peak(argv + 2);
    if (!strcmp(first, "--detach")) return detach();
    if (!strcmp(first, "--hold")) hold_memory(atoi(argv[2]));
    setenv("START", start, 1);
    signal(SIGCHLD, SIG_DFL);
    argv[0] = "sh";
    return execv("/bin/sh", argv);
}
