"""The compiler from flat steps to TMS9900 code, with its runtime. docs/native.md describes it."""
