//! Tests of the parts that every handler leans on.
