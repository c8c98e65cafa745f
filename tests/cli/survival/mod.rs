//! Broken programs, hostile conditions and the fork server.
