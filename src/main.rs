fn main() -> std::process::ExitCode {
    regress::cli::main().into()
}
