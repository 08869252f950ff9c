//! Generated decks as their readers meet them: our renderer, the Open XML SDK, python-pptx and
//! LibreOffice.

mod case;
mod details;
mod files;
mod merging;
mod paging;
mod property;
mod support;
