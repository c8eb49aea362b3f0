// From Sphinx's language_data.js.
declare const stopwords: Set<string>;
declare const Stemmer: new () => { stemWord(word: string): string };

// From searchindex.js, which search.py writes. Pages of one kind stand together.
type Section = { id: string; title: string; sentences: string[]; code: string[] };
declare const pages: { address: string; kind: string; title: string; sections: Section[] }[];
