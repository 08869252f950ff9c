//! The dictionary that finds Chinese words, shared by line breaking and by speech because it is
//! large and slow to load.

use std::sync::LazyLock;

use jieba_rs::Jieba;

pub static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);
