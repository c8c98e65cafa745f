//! Reading configurations, lists, tests and commands.
