use mimalloc::sys::{mi_option_arena_purge_immediate_size, mi_option_set};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each stage of a build frees long lists. Given back at once, they do not add to the next's peak.
const RETURNED_AT_ONCE_KIB: std::ffi::c_long = 4096;

fn main() -> std::process::ExitCode {
    // SAFETY: this sets a number, and no other thread runs yet.
    unsafe { mi_option_set(mi_option_arena_purge_immediate_size, RETURNED_AT_ONCE_KIB) };
    oai_static::run(std::env::args_os())
}
