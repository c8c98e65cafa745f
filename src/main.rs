fn main() -> std::process::ExitCode {
    regress::main().into()
}
