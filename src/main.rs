fn main() -> std::process::ExitCode {
    // glibc keeps what each thread has freed in a heap of that thread's own, which on a machine
    // with many cores adds a third to the peak memory.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a parameter of the allocator, before any other thread exists.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
    (zhike::cli::main() as u8).into()
}
