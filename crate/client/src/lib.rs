//! Cairn's browser app: the page, the world worker and the render worker.
