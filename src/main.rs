use mimalloc::sys::{mi_option_arena_purge_immediate_size, mi_option_set};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each stage of a build frees what the last one made. Held for the usual seconds, that memory
/// would add to the next stage's peak. Smaller stretches are soon wanted again.
const RETURNED_AT_ONCE_KIB: std::ffi::c_long = 100;

fn main() -> std::process::ExitCode {
    // SAFETY: this sets a number, and no other thread runs yet.
    unsafe { mi_option_set(mi_option_arena_purge_immediate_size, RETURNED_AT_ONCE_KIB) };
    oai_static::run(std::env::args_os())
}
