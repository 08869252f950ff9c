//! Source documents, as text and pictures.
