use regress::filecheck::literal_pattern;

use crate::{call, expect, tells_apart};

#[test]
fn the_longest_alternative_wins() {
    tells_apart(&[], "CHECK: {{a|ab}}\nCHECK-NOT: b\n", "ab", "abb");
}

#[test]
fn earlier_captures_take_as_much_as_they_can() {
    let checks = "CHECK: [[A:a|ab]][[B:b?]]\nCHECK: <[[A]],[[B]]>\n";
    tells_apart(&[], checks, "ab <ab,>", "ab <a,b>");
}

#[test]
fn the_longest_whole_match_outranks_a_long_capture() {
    let checks = "CHECK: [[A:a*]]{{(ab)?}}\nCHECK: <[[A]]>\n";
    tells_apart(&[], checks, "aab <a>", "aab <aa>");
}

#[test]
fn only_a_class_that_names_it_matches_a_newline() {
    tells_apart(&[], "CHECK: a{{[^x]}}b\n", "a b", "a\nb");
    tells_apart(&[], "CHECK: a{{.}}b\n", "a b", "a\nb");
    tells_apart(&[], "CHECK: a{{[[:space:]]}}b\n", "a\nb", "a-b");
}

#[test]
fn a_backslash_makes_no_class() {
    tells_apart(&[], r"CHECK: {{\d[\w]}}", r"d\", "1a");
}

#[test]
fn anchors_hold_at_line_ends_and_where_the_search_starts() {
    tells_apart(&[], "CHECK: {{^a$}}\n", "b\na\nb", "ba\nab");
    tells_apart(&[], "CHECK: a\nCHECK-SAME: {{^}}b\n", "ab", "a b");
    tells_apart(&[], "CHECK: {{[[:<:]]a[[:>:]]}}\n", "b a.", "ba ab");
}

#[test]
fn posix_is_followed_where_llvm_departs_from_it() {
    expect(0, &[], "CHECK: [[X:a?|b]]-[[X]]=\n", "b-b=");
    expect(0, &[], "CHECK: [[X:^a]] [[X]]\n", "a a");
    expect(0, &[], "CHECK: {{a($){2}()}}\n", "a");
    expect(0, &[], "CHECK: {{a[[:>:]]$}}\n", "a");
}

#[test]
fn a_variable_is_text_and_not_a_pattern() {
    tells_apart(&[], "CHECK: [[X:a.]]\nCHECK: [[X]]\n", "a. a.", "a. ab");
}

#[test]
fn a_use_on_the_defining_line_refers_back() {
    tells_apart(
        &[],
        "CHECK: add [[R:r[0-9]+]], [[R]];\n",
        "add r1, r2; add r3, r3;",
        "add r1, r12;",
    );
    tells_apart(&[], r"CHECK: {{(a|b)c}}", "bc", "cc");
    tells_apart(&[], r"CHECK: {{([ab])\1}}", "abb", "aba");
}

#[test]
fn the_tenth_capture_can_be_referred_to() {
    let captures: String = ('A'..='J').map(|name| format!("[[{name}:.]]")).collect();
    tells_apart(
        &[],
        &format!("CHECK: {captures}[[J]]\n"),
        "01234567899",
        "01234567890",
    );
}

#[test]
fn an_undefined_variable_fails_even_a_not() {
    expect(1, &[], "CHECK-NOT: [[X]]\n", "a");
    expect(1, &[], "CHECK-NOT: [[#N]]\n", "a");
}

#[test]
fn numbers_keep_their_format() {
    tells_apart(&[], "CHECK: [[#%x,N:]]\nCHECK: [[#N+1]]\n", "f 10", "f 16");
    tells_apart(
        &[],
        "CHECK: [[#%d,N:]]\nCHECK: [[#%#.4X,mul(N,-5)]]\n",
        "-2 0x000A",
        "-2 0xA",
    );
    tells_apart(&[], "CHECK: <[[#%.3u,]]>\n", "<012>", "<12> <0123>");
}

#[test]
fn arithmetic_has_no_fixed_width() {
    let checks = "CHECK: [[#N:]] [[#mul(0xffffffffffffffff, 0x10) + max(div(-7, 2), -9)]]\n";
    tells_apart(
        &[],
        checks,
        "1 295147905179352825837",
        "1 295147905179352825836",
    );
}

#[test]
fn impossible_arithmetic_fails() {
    expect(1, &[], "CHECK: [[#1-2]]\n", "-1");
    expect(1, &[], "CHECK: [[#div(1,0)]]\n", "0");
}

#[test]
fn line_is_that_of_the_check() {
    tells_apart(
        &[],
        "\nCHECK: [[@LINE]] [[@LINE+2]] [[#@LINE - 1]]\n",
        "2 4 1",
        "1 3 0",
    );
}

#[test]
fn malformed_patterns_are_trouble() {
    for pattern in [
        "{{a",
        "{{}}",
        "{{a**}}",
        "{{a|}}",
        "{{[z-a]}}",
        "{{a{256}b}}",
        "[[X",
        "[[1]]",
        "[[X ]]",
        "[[#N*2]]",
        "[[#%#d,]]",
        "[[#N:]] [[#N]]",
        "[[X:a]] [[#X:]]",
        "[[@FILE]]",
    ] {
        expect(2, &[], &format!("CHECK: {pattern}\n"), "a");
    }
}

#[test]
fn input_is_bytes() {
    assert_eq!(
        call(&[], b"CHECK: caf\xe9{{.}}!", b"\xffcaf\xe9\0!").status,
        0
    );
    assert_eq!(call(&[], b"CHECK: caf\xe9", "caf\u{e9}").status, 1);
}

#[test]
fn literal_patterns_match_their_line() {
    assert_eq!(literal_pattern(b"a[0] = {1}"), b"a[0] = {1}");
    assert_eq!(literal_pattern(b"[[x]]"), br"{{\[\[}}x]]");
    for line in ["{{a}}", "{[[a]]}", "[[[{{{", "[{{", "a\rb", " \t"] {
        let checks = [b"CHECK:", &*literal_pattern(line.as_bytes())].concat();
        assert_eq!(
            call(&["--match-full-lines"], &checks, line).status,
            0,
            "{line}"
        );
        assert_eq!(call(&[], &checks, "a").status, 1, "{line}");
    }
}
