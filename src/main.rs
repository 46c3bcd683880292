use mimalloc::sys::{mi_option_purge_delay, mi_option_set};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Each stage of a build frees what the last one made. Held for the usual second, that memory
    // would add to the next stage's peak.
    // SAFETY: this sets a number, and no other thread runs yet.
    unsafe { mi_option_set(mi_option_purge_delay, 0) };
    oai_static::run(std::env::args_os())
}
