mod charset;
mod request;
mod rewrite;
