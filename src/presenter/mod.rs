//! Speech becomes pictures of a presenter.
