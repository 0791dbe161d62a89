// Bouncy Castle's part of .ci/bouncy-castle, which has put tatu's files in the current folder.
// The arguments are tatu's names of the parameter sets, and the files are numbered in their order.

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.*;
import java.security.cert.*;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.bouncycastle.jcajce.spec.LMSHSSKeyGenParameterSpec;
import org.bouncycastle.jcajce.spec.LMSKeyGenParameterSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

class BouncyCastle {
    public static void main(String[] sets) throws Exception {
        Security.addProvider(new BouncyCastleProvider());
        for (int number = 0; number < sets.length; number++) {
            verify(sets[number], number);
            sign(sets[number], number);
        }
        checkChain("lms");
        checkChain("xmss");
    }

    static void verify(String set, int number) throws Exception {
        var encoded = new X509EncodedKeySpec(read("ours-" + number + ".der"));
        PublicKey key = KeyFactory.getInstance("LMS", "BC").generatePublic(encoded);
        byte[] signature = read("ours-" + number + ".sig");
        require(accepts(key, "message", signature), set + ": tatu's signature was refused");
        require(!accepts(key, "other", signature), set + ": another file was accepted");
        require(!accepts(key, "message", changed(signature)), set + ": a changed signature was accepted");
    }

    static boolean accepts(PublicKey key, String file, byte[] signature) throws Exception {
        var verifier = Signature.getInstance("LMS", "BC");
        verifier.initVerify(key);
        verifier.update(read(file));
        return verifier.verify(signature);
    }

    static void sign(String set, int number) throws Exception {
        var generator = KeyPairGenerator.getInstance("LMS", "BC");
        generator.initialize(parameters(set));
        KeyPair pair = generator.generateKeyPair();
        var signer = Signature.getInstance("LMS", "BC");
        byte[] signature = null;
        // The first signatures are thrown away, so that the path turns both ways.
        for (int index = 0; index <= 5; index++) {
            signer.initSign(pair.getPrivate());
            signer.update(read("message"));
            signature = signer.sign();
        }
        Files.write(Path.of("theirs-" + number + ".der"), pair.getPublic().getEncoded());
        Files.write(Path.of("theirs-" + number + ".sig"), signature);
        Files.write(Path.of("changed-" + number + ".sig"), changed(signature));
    }

    // Bouncy Castle names each level of LMS-SHAKE_M24_H5_W4/H5_W2 like "lms-shake256-n24-h5", "shake256-n24-w4".
    static LMSHSSKeyGenParameterSpec parameters(String set) {
        String[] parts = set.split("[-_]", 4);
        String hash = (parts[1].equals("SHAKE") ? "shake256" : "sha256") + parts[2].replace("M", "-n");
        return new LMSHSSKeyGenParameterSpec(Arrays.stream(parts[3].split("/"))
                .map(level -> level.replace('H', 'h').replace('W', 'w').split("_"))
                .map(level -> LMSKeyGenParameterSpec.fromNames("lms-" + hash + "-" + level[0], hash + "-" + level[1]))
                .toArray(LMSKeyGenParameterSpec[]::new));
    }

    // Validates the root's own certificate and the one that it issued, as RFC 5280 says.
    static void checkChain(String scheme) throws Exception {
        X509Certificate root = certificate(read(scheme + "-root.pem"));
        for (String name : List.of(scheme + "-root", scheme + "-signer")) {
            X509Certificate certificate = certificate(read(name + ".pem"));
            validate(root, certificate);
            try {
                validate(root, certificate(changed(certificate.getEncoded())));
                require(false, name + ": a changed certificate was accepted");
            } catch (CertPathValidatorException expected) {
                System.out.println(name + ": Bouncy Castle accepts the certificate, and refuses a changed one");
            }
        }
    }

    static void validate(X509Certificate root, X509Certificate certificate) throws Exception {
        var trust = new PKIXParameters(Set.of(new TrustAnchor(root, null)));
        trust.setRevocationEnabled(false);
        CertPath path = CertificateFactory.getInstance("X.509", "BC").generateCertPath(List.of(certificate));
        CertPathValidator.getInstance("PKIX", "BC").validate(path, trust);
    }

    static X509Certificate certificate(byte[] bytes) throws Exception {
        var factory = CertificateFactory.getInstance("X.509", "BC");
        return (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(bytes));
    }

    // Flips a bit in the last node of a signature's path, which is also where a certificate ends.
    static byte[] changed(byte[] bytes) {
        byte[] copy = bytes.clone();
        copy[copy.length - 1] ^= 1;
        return copy;
    }

    static byte[] read(String file) throws Exception {
        return Files.readAllBytes(Path.of(file));
    }

    static void require(boolean holds, String failure) {
        if (!holds) {
            throw new AssertionError(failure);
        }
    }
}
