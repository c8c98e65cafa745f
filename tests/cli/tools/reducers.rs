use crate::support::Project;

pub fn llvm_reduce_of_the_same_release_shrinks_a_crash() {
    let project = Project::new("suites: { s: { preset: llvm } }");
    let run_line = "; RUN: llc-19 -mtriple=x86_64-- < %s\n";
    let stores = "  store volatile i32 %a, ptr %p\n".repeat(20);
    let call = "  call void @llvm.x86.clwb(ptr %p)\n  ret void\n";
    let body = format!("define void @flush(ptr %p, i32 %a) {{\n{stores}{call}}}\n");
    project.write("big.ll", [run_line, &body].concat());
    project
        .regress("reduce big.ll -o small.ll")
        .exits(0)
        .says("llvm-19/bin/llvm-reduce");
    let small = project.read("small.ll");
    assert!(
        small.starts_with(run_line) && !small.contains("store"),
        "{small}"
    );
    project.regress("small.ll").exits(1).says("Cannot select");
}
