// Imported only to see whether imports are recorded.
export {};
