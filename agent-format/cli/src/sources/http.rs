//! The settings that every request shares.

use std::sync::Arc;

use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::tls::TlsConfig;
use ureq::typestate::AgentScope;
use url::{Host, Url};

const USER_AGENT: &str = concat!("oitin/", env!("CARGO_PKG_VERSION"), " (travel itinerary checker)");

pub fn is_on_this_machine(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

pub fn settings_for(url: &Url) -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "the provider with post-quantum keys has far more C code to build")]
    let crypto = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(crypto));
    let settings = Agent::config_builder().user_agent(USER_AGENT).tls_config(tls.build());
    if is_on_this_machine(url) { settings.proxy(None) } else { settings }
}
