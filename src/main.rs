fn main() -> std::process::ExitCode {
    // glibc keeps what each thread has freed in a heap of that thread's own, which on a machine
    // with many cores adds a third to the peak memory. It would also come to keep whole frames and
    // slides of sound in the heap, where the holes that they leave grow with the lesson.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets parameters of the allocator, before any other thread exists.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4_000_000);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64_000_000);
    }
    (zhike::cli::main() as u8).into()
}
