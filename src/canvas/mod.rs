//! Fonts, text measurement, and where slide, subtitles and presenter sit in the picture.
