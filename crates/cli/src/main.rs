fn main() -> std::process::ExitCode {
    grundy_cli::hide_decoder_panics();
    grundy_cli::run(std::env::args_os()).into()
}
