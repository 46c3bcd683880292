/// A build makes and frees many small texts on several threads. The system's allocator is slower at
/// that.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    oai_static::run(std::env::args_os())
}
