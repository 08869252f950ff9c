//! A timeline becomes a segment for each slide, and the segments become MP4, SRT and VTT.
