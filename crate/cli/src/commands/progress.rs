//! Progress bars.

use cairn::node::Node;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A progress bar. It shows only on a terminal, and goes when it is dropped.
pub struct Bar(ProgressBar);

impl Bar {
    const STEPS: u64 = 1000;

    pub fn new(label: &'static str) -> Self {
        let style = ProgressStyle::with_template("{msg:12} [{bar:40}] {percent:>3}%  {elapsed}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::new(Self::STEPS).with_style(style).with_message(label);
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    /// `part` is from 0 to 1.
    pub fn show(&self, part: f32) {
        self.0.set_position((part * Self::STEPS as f32) as u64);
    }
}

/// Shows `progress` until `work` ends.
pub async fn with_bar<T>(
    node: &Node,
    label: &'static str,
    progress: impl Fn() -> f32,
    work: impl Future<Output = T>,
) -> T {
    let (bar, mut work) = (Bar::new(label), std::pin::pin!(work));
    loop {
        tokio::select! {
            outcome = &mut work => return outcome,
            () = node.turn() => bar.show(progress()),
        }
    }
}
