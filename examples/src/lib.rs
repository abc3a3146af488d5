//! Small programs built on anyget.
