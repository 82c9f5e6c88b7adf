//! One order, from the account to the certificate, and what to tell the host if it fails.

use std::time::Duration;

use instant_acme::{
    Account, AuthorizationStatus, ChallengeType, Identifier, NewAccount, NewOrder, Order,
    OrderStatus, Problem, RetryPolicy,
};

use super::resolver::{self, Resolver};
use super::{Acme, Client, Folder};
use crate::Error;

const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.5).timeout(Duration::from_secs(90));

pub(super) enum Failure {
    Unreachable(String),
    Refused(Box<Problem>),
    /// It did something that we cannot use.
    Authority(String),
    Timeout,
    Folder(Error),
}

/// Gives a new key and its chain, as PEM.
pub(super) async fn place(
    settings: &Acme,
    folder: &Folder,
    client: &Client,
    resolver: &Resolver,
) -> Result<String, Failure> {
    let mut order = begin(settings, folder, client).await?;
    let mut authorizations = order.authorizations();
    while let Some(mut authorization) = authorizations.next().await.transpose()? {
        // The authority may remember an earlier check.
        if authorization.status == AuthorizationStatus::Pending {
            let unfit = || Failure::Authority("it does not offer the check TLS-ALPN-01".into());
            let mut challenge =
                authorization.challenge(ChallengeType::TlsAlpn01).ok_or_else(unfit)?;
            let digest = challenge.key_authorization().digest().as_ref().to_vec();
            resolver.set_challenge(Some(resolver::answer(&settings.domain, &digest)));
            challenge.set_ready().await?;
        }
    }
    if order.poll_ready(&POLLING).await? != OrderStatus::Ready {
        return Err(why_invalid(&mut order).await?);
    }
    let key = order.finalize().await?;
    Ok(key + &order.poll_certificate(&POLLING).await?)
}

/// Makes an account if there is none, or if the authority no longer takes the stored one.
async fn begin(settings: &Acme, folder: &Folder, client: &Client) -> Result<Order, Failure> {
    let builder = || Account::builder_with_http(Box::new(client.clone()));
    let names = [Identifier::Dns(settings.domain.as_str().into())];
    let stored = folder.account().map_err(Failure::Folder)?;
    if let Some(credentials) = stored.and_then(|json| serde_json::from_str(&json).ok()) {
        let account = builder().from_credentials(credentials).await?;
        match account.new_order(&NewOrder::new(&names)).await {
            Err(instant_acme::Error::Api(problem))
                if matches!(kind(&problem), "accountDoesNotExist" | "unauthorized") => {}
            order => return Ok(order?),
        }
    }
    let contact = settings.email.as_ref().map(|email| format!("mailto:{email}"));
    let contact = contact.as_deref();
    let request = NewAccount {
        contact: contact.as_slice(),
        terms_of_service_agreed: true,
        only_return_existing: false,
    };
    let (account, credentials) =
        builder().create(&request, settings.directory.as_str().into(), None).await?;
    let json = serde_json::to_string(&credentials).expect("plain data serializes");
    folder.set_account(&json).map_err(Failure::Folder)?;
    Ok(account.new_order(&NewOrder::new(&names)).await?)
}

/// Let's Encrypt gives the cause with the challenge, and not with the order.
async fn why_invalid(order: &mut Order) -> Result<Failure, Failure> {
    let mut authorizations = order.authorizations();
    while let Some(mut authorization) = authorizations.next().await.transpose()? {
        let challenges = &authorization.refresh().await?.challenges;
        if let Some(problem) = challenges.iter().find_map(|challenge| challenge.error.clone()) {
            return Ok(Failure::Refused(Box::new(problem)));
        }
    }
    Ok(Failure::Authority("it refused the order, and gave no reason".into()))
}

fn kind(problem: &Problem) -> &str {
    problem.r#type.as_deref().unwrap_or_default().trim_start_matches("urn:ietf:params:acme:error:")
}

impl From<instant_acme::Error> for Failure {
    fn from(error: instant_acme::Error) -> Self {
        match error {
            instant_acme::Error::Api(problem) => Self::Refused(Box::new(problem)),
            instant_acme::Error::Other(cause) => Self::Unreachable(cause.to_string()),
            instant_acme::Error::Timeout(_) => Self::Timeout,
            error => Self::Authority(format!("its answer is not ACME: {error}")),
        }
    }
}

impl Failure {
    pub fn into_error(self, settings: &Acme) -> Error {
        let (cause, advice) = match self {
            Self::Folder(error) => return error,
            Self::Unreachable(cause) => (
                format!("it cannot be reached: {cause}"),
                "Check this machine's network, clock and CA certificates. A private authority \
                 needs --acme-root.",
            ),
            Self::Refused(problem) => {
                let detail = problem.detail.as_deref().unwrap_or("no reason was given");
                (format!("{detail:?}"), advice_on(kind(&problem)))
            }
            Self::Authority(cause) => (cause, "Check --acme-directory."),
            Self::Timeout => ("it did not finish the order in time".into(), "Try again later."),
        };
        let (domain, directory) = (settings.domain.as_str(), settings.directory.as_str());
        Error::Acme { domain: domain.into(), directory: directory.into(), cause, advice }
    }
}

fn advice_on(kind: &str) -> &'static str {
    match kind {
        "connection" | "dns" | "tls" | "unauthorized" | "incorrectResponse" => {
            "Every A and AAAA record of the domain must lead to this machine, and its TCP port 443 \
             to --listen, with no proxy that ends TLS in between."
        }
        "rateLimited" => "Wait as long as it says, and keep the --acme-data folder between runs.",
        "invalidContact" | "unsupportedContact" => "Check --acme-email.",
        "caa" => "Allow this authority in the domain's CAA record.",
        _ => "Mend that, or bring a certificate of your own with --tls-cert and --tls-key.",
    }
}
