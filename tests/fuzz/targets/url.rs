#![no_main]

use anyget_url::Url;

// The input is a URL, and after a line feed a reference to resolve against it.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let (text, reference) = text.split_once('\n').unwrap_or((text, ""));
    let _ = Url::guess(text).map_err(|error| error.to_string());
    let Ok(url) = Url::parse(text) else { return };
    for url in url.join(reference).iter().chain([&url]) {
        assert!(url.as_str().bytes().all(|byte| byte.is_ascii_graphic()));
        assert_eq!(Url::parse(url.as_str()).as_ref(), Ok(url));
        let normal = url.normalize();
        assert_eq!(normal.normalize(), normal);
        let shown = url.without_password().normalize();
        assert_eq!(
            Url::parse(&shown.readable()).map(|url| url.normalize()),
            Ok(shown)
        );
    }
});
