format: expects
include: ["**/*.cs"]
compile: mcs -out:%t.exe %{name}
artifact: "%t.exe"
run: mono %t.exe
