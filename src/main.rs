fn main() -> std::process::ExitCode {
    (zhike::cli::main() as u8).into()
}
