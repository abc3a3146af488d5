mod captures;
mod documents;
mod properties;
mod script;
mod searches;
mod sources;
mod targets;
mod torture;
