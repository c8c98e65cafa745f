use crate::support::Project;

pub fn llvm_reduce_of_the_same_release_shrinks_a_crash() {
    let project = Project::new("suites: { s: { preset: llvm } }");
    let run_line = "; RUN: llc-19 -mtriple=x86_64-- < %s\n";
    let body = "define i32 @flush(ptr %p, i32 %a) {
          %sum = add i32 %a, 1
          store i32 %sum, ptr %p
          call void @llvm.x86.clwb(ptr %p)
          ret i32 %sum
        }";
    project.write("big.ll", [run_line, body].concat());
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
