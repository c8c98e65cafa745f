format: lit
include: ["**/*.test"]
