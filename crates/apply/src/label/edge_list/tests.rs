use proptest::prelude::*;
use queens_board::testing::seeded;

use super::*;

fn arcs_with(text: &str, header: Header) -> Result<Vec<[String; 2]>, String> {
    let digraph = EdgeList::parse(text, header).map_err(|error| error.to_string())?.digraph;
    Ok(digraph.arcs().iter().map(|arc| arc.map(|end| digraph.names()[end].clone())).collect())
}

#[track_caller]
fn arcs(text: &str) -> Vec<[String; 2]> {
    arcs_with(text, Header::Detect).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[test]
fn every_way_to_write_a_path_gives_the_path() {
    for text in [
        "a b\nb c",
        "a b {}\nb c {}\n",
        "a b {'weight': 1.5, 'kind': 'x; y'}\nb c {'weight': 2, 'kind': 'z'}\n",
        "a,b,{'weight': 1.5, 'kind': 'x'}\nb,c,{}\n",
        "a b 1.5\nb c 2e-3\n",
        "# made by a script\n\n  a   b  # first\nb\tc\n",
        "a\tb\nb c\n",
        "a -> b\nb->c\n",
        "a | b\rb | c\r",
        "\u{feff}Source,Target\r\na,b\r\nb,c\r\n",
        "sep=;\nFROM;TO;Weight\na;b;1,5\n;;\nb;c;2,5\n",
        "Roads of a town,,\n,,\n,Tail,Head\n,a,b\n,b,c\n",
        "Exported,2024-05-01\n\nsource,target\na,b\nsource,target\nb,c\n",
        "The roads\n\"a\", \"b\"\n\"b\", \"c\"\n",
        "Three towns and two roads\na b\nb c\n",
        ",source,target,weight\n0,a,b,1\n1,b,c,1\n",
        ",0,1\n0,a,b\n1,b,c\n",
        "Id,Target,Source,Type\n1,b,a,Directed\n2,c,b,Directed\n",
        "id,boss,worker\n1,a,b\n2,b,c\n",
        "source target colour\na b red\nb c blue\n",
        ",,a,b,\n,,b,c,\n",
        "a,b,red\nb,c,blue\na,b,green\n",
    ] {
        assert_eq!(arcs(text), [["a", "b"], ["b", "c"]], "{text:?}");
    }
}

#[test]
fn names_may_be_anything() {
    for (text, arc) in [
        ("New York,Los Angeles", ["New York", "Los Angeles"]),
        ("\"New York\" Boston", ["New York", "Boston"]),
        ("Smith, J.\tJones, K.", ["Smith, J.", "Jones, K."]),
        ("\"Smith, J.\",\"say \"\"hi\"\"\"", ["Smith, J.", "say \"hi\""]),
        ("\"two\nlines\",b", ["two\nlines", "b"]),
        ("\"two\nlines\"\tb", ["two\nlines", "b"]),
        ("\"a;b\",c", ["a;b", "c"]),
        ("a,\"b;c\"", ["a", "b;c"]),
        ("\"Smith, J.\" \"Jones, K.\"", ["Smith, J.", "Jones, K."]),
        ("5\" pipe,tap", ["5\" pipe", "tap"]),
        ("(0, 0) (0, (1, 2)) {}", ["(0, 0)", "(0, (1, 2))"]),
        ("(0, 0) (0, 1)", ["(0, 0)", "(0, 1)"]),
        ("a,b c;d {}", ["a,b", "c;d"]),
        ("5\" \"x", ["5\"", "\"x"]),
        ("C# #1", ["C#", "#1"]),
        ("\"#1\",#2", ["#1", "#2"]),
        ("01 1", ["01", "1"]),
        ("Zürich\u{a0}東京", ["Zürich", "東京"]),
        ("1 2 red", ["1", "2"]),
    ] {
        assert_eq!(arcs(text), [arc], "{text:?}");
    }
}

#[test]
fn a_header_names_no_vertex() {
    assert_eq!(arcs("start end\nend next").len(), 2);
    assert_eq!(arcs("u v\nw x\ny z").len(), 3);
    assert_eq!(arcs("root,1\n1,2\n2,3").len(), 3);
    assert_eq!(arcs("u,v\n1,2\n2,3").len(), 2);
    assert_eq!(arcs_with("u,v\n1,2\n2,3", Header::Absent).unwrap().len(), 3);
    assert_eq!(arcs_with("boss,worker\nAda,Bo", Header::Present).unwrap(), [["Ada", "Bo"]]);
}

#[test]
fn what_is_left_out_is_noted() {
    let notes = |text| EdgeList::parse(text, Header::Detect).unwrap().notes;
    assert!(notes("# comment\na b {}\n").is_empty());
    assert_eq!(
        notes("Roads\nfrom,to\na,b\na,b\n"),
        [
            "skipped line 1 as a title: \"Roads\"",
            "skipped line 2 as a header: \"from,to\"",
            "took repeated arcs once, as on line 4"
        ]
    );
    assert_eq!(notes("1 2\n#2 1\n"), ["skipped what begins with #, as on line 2: \"#2 1\""]);
    assert_eq!(notes("1 2\n2 3 4\n"), ["ignored what follows the first two cells, as on line 2"]);
}

#[test]
fn a_line_in_doubt_is_refused_by_its_number() {
    for (text, cause) in [
        ("", "no arc"),
        ("source,target\n", "no arc"),
        ("# nothing\n \n", "no arc"),
        ("a b\n\nc\n", "line 3: \"c\": an arc needs two names"),
        ("\"a\n\",b\nc,\n", "line 3"),
        ("a\na b\n", "line 1"),
        ("a,b\nb c\nc,d\n", "line 2"),
        ("a b\nb,c\nc,d\n", "line 1"),
        ("New York Boston\nBoston Albany\n", "line 1: \"New York Boston\": it is not clear"),
        ("a b {}\nRoute 66 7 {}\n", "line 2"),
        ("a,#1\n#1,b\n", "line 2: \"#1,b\": this could be a comment"),
        ("#rust Ada\nAda Bo\n", "line 1: \"#rust Ada\": this could be a comment"),
    ] {
        let error = arcs_with(text, Header::Detect).unwrap_err();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_gives_names_or_an_error(text in "[ab1é \t\n,;\"#(){}'>|-]{0,40}") {
        if let Ok(arcs) = arcs_with(&text, Header::Detect) {
            prop_assert!(!arcs.is_empty() && arcs.iter().flatten().all(|name| !name.is_empty()));
        }
    }
}
