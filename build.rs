//! `include_dir!` does not tell Cargo what it reads, so an edited theme or skill would go unbuilt.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=skills");
}
