// `without locks COMMAND...` runs a command as on a file system that has no locks.
// `without new-calls COMMAND...` runs it with only the system calls of Linux 4.18.
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define REFUSE_IF(test, value) \
    BPF_JUMP(BPF_JMP | test | BPF_K, value, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define FILTER(rules) (struct sock_fprog){sizeof rules / sizeof *rules, rules}

static struct sock_filter locks[] = {
    LOAD(nr),
    REFUSE_IF(BPF_JEQ, SYS_flock),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fcntl, 1, 0),
    ALLOW,
    LOAD(args[1]),
    REFUSE_IF(BPF_JEQ, F_GETLK),
    REFUSE_IF(BPF_JEQ, F_SETLK),
    REFUSE_IF(BPF_JEQ, F_SETLKW),
    ALLOW,
};

// `rseq` came last in Linux 4.18.
static struct sock_filter new_calls[] = {LOAD(nr), REFUSE_IF(BPF_JGT, SYS_rseq), ALLOW};

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    struct sock_fprog filter = strcmp(argv[1], "locks") ? FILTER(new_calls) : FILTER(locks);
    if (!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        execvp(argv[2], argv + 2);
    perror("without");
    return 2;
}
