//! The webhook guard's classes of address, judged without any request.

use crate::engine::sandbox::guard;

#[test]
fn the_guard_classes_addresses_without_a_look_up() {
    let internal = [
        "127.0.0.1",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.0.9",
        "0.0.0.0",
        "224.0.0.1",
        "240.0.0.1",
        "::1",
        "::",
        "fe80::1",
        "fd00::1",
        "ff02::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
    ];
    assert!(
        internal
            .iter()
            .all(|address| guard::server_refuses(address.parse().unwrap()))
    );
    assert!(
        internal
            .iter()
            .chain(&["100.64.0.1", "2002:7f00:1::", "fec0::1"])
            .all(|address| !guard::is_public(address.parse().unwrap()))
    );
    assert!(
        ["93.184.216.34", "172.32.0.1", "2606:2800::1"]
            .iter()
            .all(|address| guard::is_public(address.parse().unwrap()))
    );
    let is_blocked = |url: &str| {
        matches!(
            guard::judge(&crate::engine::workspace::Webhook {
                url: url.into(),
                method: "POST".into(),
                allow_internal: false
            }),
            guard::Target::Blocked(_)
        )
    };
    assert!(
        [
            "http://2130706433/",
            "http://0x7f.1/",
            "http://[::ffff:7f00:1]/",
            "http://LOCALHOST./",
            "ftp://example.com/"
        ]
        .into_iter()
        .all(is_blocked)
    );
    assert!(!is_blocked("https://example.com/hook"));
}

#[test]
fn each_range_ends_where_it_should() {
    for (address, server_refuses, is_public) in [
        ("172.15.255.255", false, true),
        ("172.31.255.255", true, false),
        ("192.0.0.7", true, false),
        ("192.0.0.8", false, false),
        ("192.0.2.1", true, false),
        ("198.19.255.255", true, false),
        ("198.20.0.0", false, true),
        ("100.127.255.255", false, false),
        ("100.128.0.0", false, true),
        ("223.255.255.255", false, true),
        ("255.255.255.255", true, false),
        ("2001:1ff::1", true, false),
        ("2001:200::1", false, true),
        ("2001:db8::1", true, false),
        ("2002:5db8:d822::", false, true),
        ("4000::1", true, false),
    ] {
        let parsed = address.parse().unwrap();
        assert_eq!(
            (guard::server_refuses(parsed), guard::is_public(parsed)),
            (server_refuses, is_public),
            "{address}"
        );
    }
}
